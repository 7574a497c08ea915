add_builtin_plugin(link)
