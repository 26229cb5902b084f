cli_sources = files('arguments.c', 'info.c', 'main.c', 'output.c', 'picture.c')
