SELECT {{ a }}.b, "${c}", @p FROM `{d}.@a.t` {# e #}
