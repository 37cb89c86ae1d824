"""Stands in for a Vulkan driver that takes 2 ms for any shader."""

print('{"cpu_us": 2000}')
