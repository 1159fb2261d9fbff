"""`kata lab`: a lesson in the browser. Python works out every number, and JavaScript only draws."""
