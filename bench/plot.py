from pathlib import Path

from matplotlib.figure import Figure

from bench.engines import Race


def plot(races: list[Race], path: Path) -> None:
    """Each peer's time as a multiple of ours."""
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    names = [race.name for race in races]
    golly = [race.golly / race.ours for race in races]
    lifelib = [race.lifelib / race.ours for race in races]
    axes.scatter(golly, names, color="#d55e00", label="bgolly, the faster algorithm", zorder=3)
    axes.scatter(lifelib, names, color="#0072b2", label="lifelib", marker="s", zorder=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="Time taken, as a multiple of Lifecast's")
    axes.set_xticks([0.5, 1, 2, 5, 10, 20], ["0.5×", "1×", "2×", "5×", "10×", "20×"])
    axes.invert_yaxis()
    axes.grid(color="#e5e5e5")
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, dpi=110)
