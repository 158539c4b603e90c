"""Published systems, in their authors' units. Nothing here imports chaos_nb.

Those marked `dysts` take their parameter values and their attribution from the collection of that
name (W. Gilpin, version 0.96). `cycle` is roughly the time of one oscillation, and `positive` says
that no variable can change its sign. Only the independent integration uses those two.
"""

from math import cos, exp, pi, sin, sqrt, tanh
from typing import NamedTuple


class Entry(NamedTuple):
    function: object
    field: str
    source: str
    cycle: float | None  # None for a map
    positive: bool


GALLERY = {}


def entry(field, source, cycle=None, positive=False):
    def add(function):
        GALLERY[function.__name__] = Entry(function, field, source, cycle, positive)
        return function

    return add


@entry("climate", "Lorenz 1984; dysts", 6)
def lorenz84(x=1.93, y=-0.134, z=-1.72):
    return (
        1.32 * (4.83 - x) - y * y - z * z,
        x * y - y - 7.91 * x * z + 4.194,
        7.91 * x * y + x * z - z,
    )


@entry("climate", "Lorenz 1984; dysts", 1.5)
def hadley_circulation(x=1.37, y=0.931, z=0.643):
    return 0.2 * (9 - x) - y * y - z * z, x * y - 4 * x * z - y + 1, 4 * x * y + x * z - z


@entry("climate", "Vallis 1988; dysts", 2)
def el_nino(u=-6.99, west=0.0233, east=-0.166):
    return 102 * west - 3 * u, u * east - west, 1 - east - u * west


@entry("climate", "Tuwankotta 2006; dysts", 20)
def atmospheric_regimes(r=0.0265, x=0.206, y=0.438):
    turn = 3 - 2 * x - 5 * y
    return r * (0.05 + 1.1 * x), turn * y - 0.01 * x - 1.1 * r * r, -turn * x - 0.01 * y


@entry("geophysics", "Rikitake 1958; dysts", 6)
def disk_dynamos(x=-0.779, y=-0.63, z=2.67):
    return y * z - x, x * (z - 1) - y, 1 - x * y


@entry("fluids", "Lorenz 1963", 0.75)
def convection(x=1.0, y=1.0, z=1.0):
    return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z


@entry("fluids", "Lorenz 1963", 0.75)
def steady_convection(x=1.0, y=1.0, z=1.0):
    return 10 * (y - x), x * (15 - z) - y, x * y - 8 / 3 * z


@entry("fluids", "Rucklidge 1992; dysts", 6)
def double_convection(x=1.93, y=3.19, z=5.78):
    return 6.7 * y - 2 * x - y * z, x, y * y - z


@entry("fluids", "Shimizu and Morioka 1980; dysts", 12)
def shimizu_morioka(x=0.0168, y=0.0349, z=0.353):
    return y, x * (1 - z) - 0.85 * y, x * x - 0.5 * z


@entry("fluids", "Arnold 1966; dysts", 3)
def abc_flow(x=3.487, y=5.575, z=0.168):
    a, b = 1.73205, 1.41421
    return a * sin(z) + cos(y), b * sin(x) + a * cos(z), sin(y) + b * cos(x)


@entry("fluids", "Shadden, Lekien and Marsden 2005; dysts", 10)
def double_gyre(t, x=1.53, y=0.998):
    a = 0.1 * sin(0.62832 * t)
    f = a * x * x + (1 - 2 * a) * x
    return -0.1 * pi * sin(pi * f) * cos(pi * y), 0.1 * pi * cos(pi * f) * sin(pi * y) * (
        2 * a * x + 1 - 2 * a
    )


@entry("astrophysics", "Moore and Spiegel 1966; dysts", 1.3)
def overstable_star(x=-3.47, y=19.7, z=-3.83):
    return y, 10 * z, y * (9 - x * x) - z - 4 * x


@entry("astrophysics", "Henon and Heiles 1964", 6)
def regular_star(x=0.0, y=0.1, u=0.2, v=0.0):
    return u, v, -x - 2 * x * y, y * y - y - x * x


@entry("astrophysics", "Henon and Heiles 1964", 6)
def chaotic_star(x=0.0, y=-0.25, u=0.5, v=0.0):
    return u, v, -x - 2 * x * y, y * y - y - x * x


@entry("astrophysics", "Kepler's problem, for the Earth in SI units", 3e7)
def earth(x=1.471e11, y=0.0, u=0.0, v=30290.0):
    pull = 1.327e20 / (x * x + y * y) ** 1.5
    return u, v, -pull * x, -pull * y


@entry("plasmas", "Rabinovich and Fabrikant 1979; dysts", 2.3)
def self_modulation(x=-1.82, y=0.834, z=0.208):
    return (
        y * (z - 1 + x * x) + 0.87 * x,
        x * (3 * z + 1 - x * x) + 0.87 * y,
        -2 * z * (1.1 + x * y),
    )


@entry("plasmas", "Stenflo's waves; dysts", 4)
def gravity_waves(x=4.23, y=9.09, z=21.9, w=-1.41):
    return 2 * (y - x) + 1.5 * w, x * (26 - z) - y, x * y - 0.7 * z, -x - 2 * w


@entry("nuclei", "Baran and Raduta 1998; dysts", 6)
def quadrupole(x=-0.856, y=1.48, u=-0.851, v=1.64):
    b, stiff = 1.65 / sqrt(2), 1 + 0.4 * (x * x + y * y)
    return u, v, b * (x * x - y * y) - stiff * x, -2 * b * x * y - stiff * y


@entry("mechanics", "Leipnik and Newton 1981; dysts", 8)
def rigid_body_feedback(x=0.294, y=0.106, z=0.291):
    return y + 10 * y * z - 0.4 * x, 5 * x * z - x - 0.4 * y, 0.175 * z - 5 * x * y


@entry("mechanics", "Euler's free rigid body", 10)
def free_rigid_body(x=1.0, y=0.5, z=0.3):
    return -y * z, z * x, -x * y / 3


@entry("mechanics", "Ueda 1979", 6)
def cubic_spring(t, x=2.5, v=0.0):
    return v, 7.5 * sin(t) - 0.05 * v - x**3


@entry("mechanics", "Duffing 1918", 6)
def two_wells(t, x=0.1, v=0.1):
    return v, x - x**3 - 0.2 * v + 0.3 * cos(t)


@entry("mechanics", "the driven pendulum", 9)
def driven_pendulum(t, angle=0.1, v=0.0):
    return v, 1.5 * cos(2 * t / 3) - v / 2 - sin(angle)


@entry("mechanics", "the driven pendulum", 9)
def whirling_pendulum(t, angle=0.0, v=0.0):
    return v, 0.72 * cos(2 * t / 3) - v / 3.9 - sin(angle)


@entry("mechanics", "Guckenheimer and Holmes 1983; dysts", 0.3)
def guckenheimer_holmes(x=-0.556, y=0.0518, z=0.378):
    r = x * x + y * y
    return (
        0.4 * x - 20.25 * y + z * (3 * x + 1.6 * r),
        0.4 * y + 20.25 * x + 3 * z * y,
        1.7 - z * z - 0.44 * r - 0.4 * z**3,
    )


@entry("circuits", "Matsumoto 1984", 2)
def chua(x=0.7, y=0.0, z=0.0):
    diode = -5 / 7 * x - 3 / 14 * (abs(x + 1) - abs(x - 1))
    return 15.6 * (y - x - diode), x - y + z, -28 * y


@entry("circuits", "Sprott 2011; dysts", 6)
def diode_jerk(x=-1.3, y=0.0654, z=0.918):
    return y, z, -z - x - 1e-9 * (exp(y / 0.026) - 1)


@entry("circuits", "Van der Pol 1920; dysts", 10)
def forced_triode(t, x=-1.52, v=0.196):
    return v, 8.53 * (1 - x * x) * v - x + 1.2 * sin(0.63 * t)


@entry("circuits", "Van der Pol 1926", 20)
def relaxing_triode(x=2.0, v=0.0):
    return v, 10 * (1 - x * x) * v - x


@entry("circuits", "San-Um and Srisuchinwong 2012; dysts", 7)
def san_um(x=0.639, y=1.09, z=2.45):
    return y - x, -z * tanh(x), x * y + abs(y) - 2


@entry("circuits", "a series RLC circuit, in SI units", 2e-4)
def rlc(t, charge=0.0, current=0.0):
    return current, (cos(31000 * t) - 10 * current - charge / 1e-6) / 1e-3


@entry("circuits", "a shunted Josephson junction, in SI units", 2e-10)
def josephson(phase=0.0, voltage=0.0):
    return 3.0385e15 * voltage, (2e-6 - 1e-6 * sin(phase) - voltage / 10) / 1e-12


@entry("control", "Genesio and Tesi 1992; dysts", 6)
def genesio_tesi(x=-0.0538, y=-0.262, z=0.335):
    return y, z, x * x - x - 1.1 * y - 0.44 * z


@entry("control", "Chen 1997; dysts", 0.6)
def chen(x=3.27, y=5.3, z=19.4):
    return 35 * (y - x), 28 * y - 7 * x - x * z, x * y - 3 * z


@entry("control", "Dadras and Momeni 2009; dysts", 3)
def dadras(x=1.03, y=-3.53, z=-0.721):
    return y - 3 * x + 2.7 * y * z, 1.7 * y - x * z + z, 2 * x * y - 9 * z


@entry("chemistry", "Rossler 1976", 6)
def spiral(x=1.0, y=1.0, z=0.0):
    return -y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)


@entry("chemistry", "Rossler 1976", 6)
def doubled_spiral(x=1.0, y=1.0, z=0.0):
    return -y - z, x + 0.2 * y, 0.2 + z * (x - 3.5)


@entry("chemistry", "Rossler 1979; dysts", 6)
def hyperchaos(x=-10.0, y=-6.0, z=0.0, w=10.0):
    return -y - z, x + 0.25 * y + w, 3 + x * z, 0.05 * w - 0.5 * z


@entry("chemistry", "Prigogine's Brusselator; dysts", 8)
def forced_brusselator(t, x=0.406, y=1.82):
    return 0.4 + x * x * y - 2.2 * x + 0.05 * cos(0.81 * t), 1.2 * x - x * x * y


@entry("chemistry", "Strizhak and Kawczynski 1995; dysts", 11)
def strizhak(x=-1.16, y=5.86, z=-1.2):
    return 0.49 * (y - x**3 + 6.3 * x), -4.2 * x - y - z - 0.4, 0.2 * (x - z)


@entry("chemistry", "Petrov, Scott and Showalter 1992; dysts", 0.7, positive=True)
def autocatalator(a=0.514, b=0.998, c=1.01):
    rate = a * (b * b + 1)
    return 0.29786 * (2.5 + c) - rate, (rate - b) / 0.013, b - c


@entry("biochemistry", "Decroly and Goldbeter; dysts", 50, positive=True)
def glycolysis(a=29.5, b=130.0, c=0.184):
    first = 22.2222 * a * (1 + a) * (1 + b) ** 2 / (5e8 + ((1 + a) * (1 + b)) ** 2)
    second = 22.2222 * b * (1 + c) ** 2 / (100 + (1 + c) ** 2)
    return 1 - first, 50 * first - second, 0.02 * second - 4.422 * c


@entry("biochemistry", "Thomas 1999; dysts", 2)
def feedback_ring(x=2.2, y=2.36, z=3.22):
    return 10 * sin(y) - 1.85 * x, 10 * sin(z) - 1.85 * y, 10 * sin(x) - 1.85 * z


@entry("medicine", "Itik and Banks 2010; dysts", 50, positive=True)
def tumour(tumour=0.0517, host=0.871, immune=0.0159):
    return (
        tumour * (1 - tumour - host - 2.5 * immune),
        host * (0.6 * (1 - host) - 1.5 * tumour),
        immune * (4.5 * tumour / (tumour + 1) - 0.2 * tumour - 0.5),
    )


@entry("epidemics", "Upadhyay, Bairagi, Kundu and Chattopadhyay 2007; dysts", 1, positive=True)
def salton_sea(fish=232.0, sick=89.5, birds=56.8):
    eaten = sick * birds / (sick + 15)
    return (
        fish * (22 * (1 - (fish + sick) / 400) - 0.06 * sick),
        sick * (0.06 * fish - 3.4) - 15.5 * eaten,
        10 * eaten - 8.3 * birds,
    )


@entry("epidemics", "the seasonal SIR model, in years", 1, positive=True)
def seasonal_sir(t, s=1 / 17, i=1e-4):
    new = 477 * (1 + 0.3 * sin(2 * pi * t)) * s * i
    return 0.02 * (1 - s) - new, new - 28.1 * i


@entry("epidemics", "the seasonal SEIR model, in years", 1, positive=True)
def seasonal_seir(t, s=0.06, e=0.001, i=0.001):
    new = 1800 * (1 + 0.4 * cos(2 * pi * t)) * s * i
    return 0.02 * (1 - s) - new, new - 35.86 * e, 35.84 * e - 100.02 * i


@entry("epidemics", "the SIR model, in people and days", 1000, positive=True)
def endemic_sir(s=999999.0, i=1.0):
    new = 0.3e-6 * s * i
    return 40 - new - 4e-5 * s, new - 0.10004 * i


@entry("ecology", "Hastings and Powell 1991; dysts", 50, positive=True)
def food_chain(x=0.732, y=0.175, z=9.9):
    grazed, hunted = 5 * x * y / (1 + 3 * x), 0.1 * y * z / (1 + 2 * y)
    return x * (1 - x) - grazed, grazed - hunted - 0.4 * y, hunted - 0.01 * z


@entry("ecology", "Blasius, Huppert and Stone 1999; dysts", 6.6, positive=True)
def hare_and_lynx(plants=4.03, hare=5.11, lynx=0.0165):
    grazed = 0.2 * plants * hare / (1 + 0.05 * plants)
    return plants - grazed, grazed - hare * (1 + lynx), hare * lynx - 10 * (lynx - 0.006)


@entry("ecology", "Turchin and Hanski 1997; dysts", 1, positive=True)
def voles(t, n=0.018, p=0.0136):
    season = 1 - 0.5 * sin(2 * pi * t)
    eaten = 0.1 * n * n / (n * n + 0.64) + 8 * n * p / (n + 0.04)
    return 8.12 * n * (season - n) - eaten, 1.25 * p * (season - p / n)


@entry("ecology", "Rosenzweig and MacArthur's model", 50, positive=True)
def enrichment(x=1.0, y=1.0):
    return x * (1 - x / 15) - x * y / (1 + x), x * y / (1 + x) - 0.3 * y


@entry("ecology", "Lotka and Volterra's model, in animals and years", 10, positive=True)
def pelts(hare=30000.0, lynx=4000.0):
    return hare * (0.55 - 2.8e-5 * lynx), lynx * (2.4e-5 * hare - 0.8)


@entry("neurons", "Hindmarsh and Rose 1984", 30)
def bursting(x=-1.0, y=0.0, z=3.0):
    return y - x**3 + 3 * x * x - z + 3.25, 1 - 5 * x * x - y, 0.006 * (4 * (x + 1.6) - z)


@entry("neurons", "FitzHugh 1961", 40)
def spiking(v=-1.22, w=0.0):
    return v - v**3 / 3 - w + 0.965, 0.08 * (v + 0.7 - 0.8 * w)


@entry("economics", "Cai and Huang 2007; dysts", 10)
def finance(x=-0.517, y=-3.96, z=0.00129):
    return 4.999 * x + z + x * y, -0.2 * y - x * x, -x - 1.1 * z


@entry("mathematics", "Sprott 1994; dysts", 10)
def sprott_b(x=1.69, y=1.48, z=-0.537):
    return y * z, x - y, 1 - x * y


@entry("mathematics", "Sprott 1994; dysts", 3)
def sprott_s(x=0.126, y=0.123, z=1.22):
    return -x - 4 * y, x + z * z, 1 + x


@entry("mathematics", "Sprott 2010; dysts", 1.5)
def halvorsen(x=-8.68, y=-2.47, z=0.0708):
    return (
        -1.4 * x - 4 * (y + z) - y * y,
        -1.4 * y - 4 * (z + x) - z * z,
        -1.4 * z - 4 * (x + y) - x * x,
    )


@entry("mathematics", "Shaw 1981; dysts", 0.8)
def burke_shaw(x=-0.792, y=0.652, z=0.225):
    return -10 * (x + y), y - 10 * x * z, 10 * x * y + 13


@entry("mathematics", "Arneodo, Coullet and Tresser; dysts", 3)
def arneodo(x=-2.75, y=0.191, z=3.47):
    return y, z, 5.5 * x - 4.5 * y - z - x**3


@entry("ecology", "May 1976; dysts")
def logistic_map(x=0.51):
    return (3.9 * x * (1 - x),)


@entry("ecology", "Ricker 1954; dysts", positive=True)
def ricker_map(x=0.51):
    return (x * exp(3.3 - x),)


@entry("ecology", "Maynard Smith; dysts")
def maynard_smith_map(x=0.0, y=0.1):
    return y, 0.87 * y + 0.75 - x * x


@entry("optics", "Ikeda 1979")
def ikeda_map(x=0.1, y=0.1):
    angle = 0.4 - 6 / (1 + x * x + y * y)
    return 1 + 0.9 * (x * cos(angle) - y * sin(angle)), 0.9 * (x * sin(angle) + y * cos(angle))


@entry("neurons", "Aihara, Takabe and Toyoda 1990")
def neuron_map(x=0.1):
    return (0.85 * x - 1.2 / (1 + exp(-x / 0.036)) + 0.7,)


@entry("astrophysics", "Henon 1976")
def henon_map(x=0.1, y=0.1):
    return 1 - 1.4 * x * x + y, 0.3 * x


@entry("mathematics", "Lozi 1978")
def lozi_map(x=0.1, y=0.1):
    return 1 - 1.7 * abs(x) + y, 0.5 * x


@entry("mathematics", "the Tinkerbell map; dysts")
def tinkerbell_map(x=0.137, y=-0.0309):
    return x * x - y * y + 0.9 * x - 0.6013 * y, 2 * x * y + 2 * x + 0.5 * y
