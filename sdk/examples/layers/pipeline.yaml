extends: convert
plugins:
  - {library: layers, abi: 1}
stages:
  - {use: layers.check, after: link.identity}
options:
  layers-forbid: ['marts:raw']
