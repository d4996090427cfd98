# Makes `images:` also rewrite the annotation from which the operator learns the image for dispatchers.
images:
  - kind: Deployment
    path: spec/template/metadata/annotations/orderedconsumers.io\/dispatcher-image
