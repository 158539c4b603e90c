"""Where in parameter space is my system chaotic?"""

__version__ = "0.1.0"

from chaos_nb import systems
from chaos_nb.analysis.bifurcation import bifurcation
from chaos_nb.analysis.lyapunov import lyapunov, spectrum
from chaos_nb.analysis.psnr import psnr
from chaos_nb.analysis.results import Status
from chaos_nb.analysis.trajectory import trajectory
from chaos_nb.systems.maps import Map
from chaos_nb.systems.system import System
