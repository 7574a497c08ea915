"""Renders templates for the `templates` plugin with Jinja2, and says where each byte came from.

The plugin starts `server.main`. plugins/templates/engines/protocol.md describes what they say.

    documents    lexes a template so that its nodes know their places
    instrument   changes its tree so that text is traced and logic is noticed
    traced       text that remembers its pieces
    values       the user's values, and those that are missing
    dates        Airflow's run dates, kept as symbols
    sandbox      the Jinja environment in which all of these meet
    rendering    one request
"""
