"""Sphinx's settings for the manual. The repository's root is the source, so links work there and on the site.

sphinx-build --fail-on-warning --conf-dir docs . site
"""

import goalmouth

project = "Goalmouth"
release = goalmouth.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_external_toc"]
external_toc_path = "docs/contents.yml"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/*.rst"]
exclude_patterns = [".*", "node_modules", "site"]

myst_enable_extensions = ["html_image"]
myst_heading_anchors = 3

default_role = "py:obj"
add_module_names = False
autodoc_typehints = "none"
autodoc_preserve_defaults = True
napoleon_use_ivar = True

html_theme = "furo"
html_title = f"Goalmouth {release}"
html_show_copyright = False
html_copy_source = False
