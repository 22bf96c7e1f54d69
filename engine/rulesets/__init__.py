"""The plugin interface, the discovery of plugins, and the three bundled games."""
