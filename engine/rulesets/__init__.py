"""The bundled games. They use the public interface alone, as any plugin does."""
