"""Feishu (Lark)."""
