"""What the result's templates load as `result`: the labels that the terminal and chat use too."""

from django import template

from kb.presentation import labels

register = template.Library()
for label in (labels.applies_label, labels.place_label, labels.role_label, labels.verdict_label):
    register.filter(label.__name__, label)
