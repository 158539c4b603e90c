"""The catalogue, and the classes that its systems are made of."""

from chaos_nb.systems.catalogue import *  # noqa: F403
