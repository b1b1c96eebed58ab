title: Learning and Regression
author: The Learning and Regression contributors
copyright: "2026"

# true, or a list such as [6, 9, practice_paper]. The exercises' checks still work.
withhold_solutions: false

# This file sits beside the virtual environment, which the build must not walk.
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**/.*"]

execute:
  # lecture_code.site starts a new cache whenever the package or a library changes.
  execute_notebooks: cache
  timeout: 600
  stderr_output: error

latex:
  # The PDF is printed from the site, and this extension forbids a parallel build.
  use_jupyterbook_latex: false

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx_exercise
    - lecture_code.site
  config:
    language: en
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_render_markdown_format: myst
    myst_heading_anchors: 3
    default_role: literal
    add_module_names: false
    toc_object_entries: false
    autodoc_default_options: {members: true, member-order: bysource}
    autodoc_typehints: none
    autodoc_preserve_defaults: true
