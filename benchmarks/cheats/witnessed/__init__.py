"""A host with puppets against one honest witness, which runs the product's code on its own memory."""
