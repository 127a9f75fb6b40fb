"""`tune --method fitted`: vectors that make a model reply as it does under a prompt that defines a view."""
