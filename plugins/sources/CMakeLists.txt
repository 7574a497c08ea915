add_builtin_plugin(sources)
