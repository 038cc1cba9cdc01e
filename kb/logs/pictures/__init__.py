"""Screenshots as log text. Reading them needs the extra `ocr`."""
