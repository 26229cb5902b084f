document_needs = [formats]
document = declare_dependency(
  link_with: static_library(
    'document',
    'document.c',
    'level_open.c',
    'open.c',
    'part_rules.c',
    c_args: strict_warnings,
    dependencies: document_needs,
  ),
  dependencies: document_needs,
)
