from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save, pre_delete
from django.utils.translation import gettext_lazy as _


class KnowledgeBaseConfig(AppConfig):
    name = "kb"
    verbose_name = _("Knowledge base")

    def ready(self) -> None:
        # Models cannot be imported before this.
        from kb.catalogue.cases import follow_after_saving
        from kb.curation.groups import create_groups
        from kb.curation.remains import give_back, keep_remains
        from kb.search.background_indexing import index_after_commit

        post_migrate.connect(create_groups, sender=self)
        post_save.connect(follow_after_saving, sender=self.get_model("Case"))
        pre_delete.connect(keep_remains, sender=self.get_model("Case"))
        post_save.connect(give_back, sender=self.get_model("Case"))
        for signal in (post_save, post_delete):
            signal.connect(index_after_commit, sender=self.get_model("Case"))
