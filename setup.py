"""Hands settings.ini, the project's configuration, to setuptools."""

from configparser import ConfigParser

from setuptools import setup

ini = ConfigParser()
ini.read("settings.ini")
settings = ini["DEFAULT"]
setup(
    version=settings["version"],
    description=settings["description"],
    python_requires=f">={settings['min_python']}",
    install_requires=settings["requirements"].split(),
    extras_require={
        name: settings[f"{name}_requirements"].split() for name in ("cuda", "dask", "dev")
    },
    entry_points={"nbdev": ["chaos_nb=chaos_nb._modidx:d"]},
)
