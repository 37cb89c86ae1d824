"""What each float built-in may return, and shaders that try it."""
