"""`read_series` on files as people save them."""

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat, wavfile

import chaos_nb as ch
from chaos_nb.series.series import as_dataset, as_series, series_of

VOLTS = (np.random.default_rng(0).normal(size=(2, 12)) * 900).round(4)
TABLE = pd.DataFrame(
    {
        "time": np.tile(np.arange(12) / 4, 2),
        "drive": np.repeat([3.6, 3.9], 12),
        "voltage": VOLTS.ravel(),
    }
)
CLEAN = TABLE.to_csv(index=False)
HEAD, *ROWS = CLEAN.splitlines()
NAMES = {"state": ["voltage"], "parameters": ["drive"]}


def lines(*parts):
    return "\n".join(parts) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "rig.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return ch.read_series(path, **options)

    return read


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": TABLE.to_string(index=False),
    "semicolons and decimal commas": TABLE.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "blanks and decimal commas": TABLE.to_csv(index=False, sep=" ", decimal=","),
    "title": lines("Rig 2, on Tuesday", "", HEAD, *ROWS),
    "settings above": lines("rate,4,Hz", "1,2,3", HEAD, *ROWS),
    "comments": lines(
        "# a, b, c, d, e", HEAD, *ROWS[:3], "# paused, for tea, and, cake", *ROWS[3:]
    ),
    "header in a comment": lines("# " + HEAD, *ROWS),
    "no header": lines(*ROWS),
    "capitals": CLEAN.upper(),
    "units": lines("Time (s),Drive [V],Voltage (mV)", *ROWS),
    "row of units": lines(HEAD, "s,V,mV", *ROWS),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "windows": lines("Größe in µV", HEAD, *ROWS).encode("cp1252"),
    "empty rows": lines(HEAD, "", *ROWS[:5], ",,", "", *ROWS[5:], ",,"),
    "trailing separators": lines(HEAD, *(row + "," for row in ROWS)),
    "an empty last column": lines(HEAD + ",notes", *(row + "," for row in ROWS)),
    "a note in the last column": lines(HEAD + ",notes", *(row + "," for row in ROWS)).replace(
        ",\n", ",fine\n", 1
    ),
    "an empty column between": TABLE.assign(spare=np.nan)[
        ["time", "spare", "drive", "voltage"]
    ].to_csv(index=False),
    "footer": lines(HEAD, *ROWS, "End of data"),
    "two files joined": lines(HEAD, *ROWS[:12], HEAD, *ROWS[12:]),
    "index column": TABLE.to_csv(),
    "newest first": lines(HEAD, *ROWS[::-1]),
    "interleaved": TABLE.sort_values("time").to_csv(index=False),
    "a quoted line break in the header": lines('time,"drive\n(V)",voltage', *ROWS),
    "a quoted line break in a note": lines('"Rig 2,\non Tuesday"', HEAD, *ROWS),
    "carriage returns": lines("Rig 2", "", HEAD, *ROWS).replace("\n", "\r"),
    "units in the cells": lines(HEAD, *(row + " V" for row in ROWS)),
    "a long note in UTF-8": lines(
        "# " + "µ" * 60_000, "#" + "µ" * 60_000, "#" + "µ" * 60_000, HEAD, *ROWS
    ),
    "an oscilloscope's settings at the side": lines(
        *(
            f"{note},,{row},"
            for note, row in zip(
                ["Record Length,24", "Trigger Point,1.2e+01", ",", "Source,CH2", *[","] * 20],
                ROWS,
                strict=True,
            )
        )
    ),
    "minus signs": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_clean_result(text, read):
    series = read(text, **NAMES)
    assert series.voltage.dims == ("drive", "time")
    assert_allclose(series.voltage, VOLTS, rtol=1e-14)
    assert_allclose(series.time, np.arange(12) / 4)
    assert_array_equal(series.drive, [3.6, 3.9])


def test_columns_are_recognised_and_keep_their_units(read):
    series = read(SAME["units"])
    assert series.Voltage.dims == ("Drive", "time") and series.time_unit == "s"
    assert ch.plot(series).get_ylabel() == "Voltage (mV)"
    assert read(SAME["no header"], state=[2], parameters=[1], time=0).x.shape == (2, 12)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M"])
def test_dates(form, read):
    days = pd.date_range("2027-01-01", periods=12).strftime(form)
    assert_array_equal(
        read(TABLE.assign(time=[*days, *days]).to_csv(index=False)).time, 86400 * np.arange(12)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3,25\n1,5\n2,75\n", "one number or two"),
        ("a\tb\n1,234\t5,678\n9,876\t5,432\n", "decimal comma or be in thousands"),
        ("a;b\n1.5;2,5\n1.5;2,5\n", "make them alike"),
        (lines(HEAD, *ROWS[:4], "1.0,3.6,OVERLOAD", *ROWS[5:]), "row 5 .* `OVERLOAD`"),
        (lines(HEAD, "0.0,3.6,OVERLOAD", *ROWS[1:]), "row 1 .* `OVERLOAD`"),
        (lines(HEAD, *ROWS[:4], ROWS[4] + ",7", *ROWS[5:]), "more fields"),
        (
            TABLE.assign(time=np.random.default_rng(0).random(24).cumsum()).to_csv(index=False),
            "not evenly spaced",
        ),
        ("t,v\n0,1.5 V\n1,950 mV\n2,1.2 V\n", "row 2 .* `950 mV`"),
        (lines(HEAD, *ROWS[:-1], "2.75,3.9,OVERLOAD"), "row 24 .* `OVERLOAD`"),
        (HEAD, "no rows of numbers"),
        ("", "no rows of numbers"),
        (bytes(range(256)), "not text|no rows"),
    ],
)
def test_a_message_names_the_cause(text, message, read):
    with pytest.raises(ValueError, match=f"rig.csv.*({message})"):
        read(text)


def test_an_empty_column_is_left_out_unless_it_is_asked_for(read):
    text = lines(HEAD + ",current", *(row + "," for row in ROWS))
    assert list(read(text).data_vars) == ["voltage", "status"]
    with pytest.raises(ValueError, match="`current` does not hold real numbers"):
        read(text, state="current")


def test_the_remedies_work(read):
    assert_array_equal(read("3,25\n1,5\n2,75\n", decimal=",").x, [3.25, 1.5, 2.75])
    assert_array_equal(read("v\n3,25\n1,5\n2,75\n").v, [3.25, 1.5, 2.75])
    assert_array_equal(
        read("t\tv\n0\t1,234\n1\t5,678\n2\t2,001\n", decimal=".").v, [1234, 5678, 2001]
    )
    assert_array_equal(read("v\n1\n5\nNaN\n2\n#N/A\n3\n").v, [1, 5, np.nan, 2, np.nan, 3])
    with pytest.raises(ValueError, match="Did you mean `voltage`"):
        read(CLEAN, state="volage")


@pytest.mark.filterwarnings("ignore:The sampling is uneven")
@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.integers(30, 90), st.sampled_from([0, 3, 50, 7.5])),
        min_size=1,
        max_size=6,
    ),
    st.integers(0, 9),
)
def test_windows_are_exactly_the_unbroken_steps(stretches, seed):
    knob = np.concatenate([np.full(length, k) for k, length, _ in stretches])
    steps = np.concatenate([np.r_[1 + gap, np.ones(length - 1)] for _, length, gap in stretches])
    v = np.random.default_rng(seed).permutation(len(knob)) + 0.0
    v[seed::37] = np.nan
    true = (steps[1:] == 1) & (np.diff(knob) == 0) & np.isfinite(np.diff(v))
    table = pd.DataFrame({"t": steps.cumsum(), "knob": knob, "v": v})
    series = series_of(as_dataset(table, parameters="knob"))
    past, setting, following = series.windows(series.starts(1), 1)
    assert sorted(np.c_[past[:, 0], following, setting].tolist()) == sorted(
        np.c_[v[:-1], v[1:], knob[1:]][true].tolist()
    )


def test_a_knob_that_was_not_named_still_ends_the_run(read):
    series = read(TABLE.drop(columns="time").to_csv(index=False), state="voltage")
    assert_allclose(series.voltage, VOLTS)


def test_a_gap_is_reported(read):
    with pytest.warns(UserWarning, match="uneven: 1 steps"):
        assert read(lines(HEAD, *ROWS[:4], *ROWS[6:]), **NAMES).voltage.isnull().sum() == 2


def test_several_files(tmp_path):
    for drive, volts in zip((3.6, 3.9), VOLTS, strict=True):
        np.save(tmp_path / f"drive_{drive}.npy", volts)
        np.savetxt(
            tmp_path / f"{int(10 * drive)}.txt", volts[: int(3 * drive)], header=f"drive = {drive}"
        )
    by_hand = {3.9: tmp_path / "39.txt", 3.6: tmp_path / "36.txt"}
    for files in (str(tmp_path / "*.npy"), list(by_hand.values()), by_hand):
        assert_allclose(ch.read_series(files, **NAMES).voltage[:, :10], VOLTS[:, :10])
    assert ch.read_series(by_hand, **NAMES).voltage[0, 10].isnull()


def test_netcdf_and_pickles(tmp_path):
    made = ch.trajectory(ch.systems.henon.at(a=[1.2, 1.4], b=[0.2, 0.3], x=(0, 0.1)), 20, orbits=2)
    made.to_netcdf(tmp_path / "made.nc")
    xr.testing.assert_allclose(ch.read_series(tmp_path / "made.nc"), made)
    TABLE.to_xarray().to_netcdf(tmp_path / "long.nc")
    assert_allclose(ch.read_series(tmp_path / "long.nc", **NAMES).voltage, VOLTS)
    np.save(tmp_path / "code.npy", np.array([{}, {}]))
    with pytest.raises(ValueError, match="code.npy"):
        ch.read_series(tmp_path / "code.npy")


def test_runs_of_very_different_length_stay_small(read):
    run = np.r_[np.zeros(50_000), np.repeat(np.arange(1, 1000), 5)]
    table = pd.DataFrame({"run": run, "v": np.random.default_rng(0).random(len(run))})
    series = read(table.to_csv(index=False))
    assert series.v.count() == len(run) > series.v.size / 8


def test_a_huge_file_is_refused_at_once(tmp_path):
    with open(path := tmp_path / "huge.csv", "wb") as file:
        file.truncate(5 * 10**9)
    with pytest.raises(ValueError, match="at most 4 GB"):
        ch.read_series(path)


WAVE = np.sin(0.3 * np.arange(200)) + 0.3 * np.sin(0.71 * np.arange(200))


def test_every_digit_is_kept(read):
    values = np.random.default_rng(0).random(50) / 1000
    assert_array_equal(read(lines("v", *(f"{v:.25f}" for v in values))).v, values)


def test_an_empty_line_in_a_single_column_is_a_gap(read):
    with pytest.warns(UserWarning, match="1 empty lines"):
        assert_array_equal(read("v\n1\n5\n\n2\n7\n3\n\n").v, [1, 5, np.nan, 2, 7, 3])
    assert_array_equal(read("v\n\n1\n\n5\n\n2\n\n").v, [1, 5, 2])


def test_no_column_is_lost(read):
    n = np.arange(200)
    slow = np.rint(3 * np.sin(n / 50) + n / 40)
    table = pd.DataFrame(
        {"time": n / 10, "phase": 0.3 * n, "slow": slow, "status": WAVE, "dV/dt": -WAVE}
    )
    series = read(table.to_csv(index=False))
    assert list(series) == ["phase", "slow", "status_", "dV_dt", "status"]
    assert_allclose(series.status_, WAVE)
    assert xr.open_dataset(series.to_netcdf()).dV_dt.size == 200
    with pytest.warns(UserWarning, match="operator"):
        read(table.assign(operator="Kim").to_csv(index=False))


def test_a_header_as_it_is_written(read):
    text = pd.DataFrame({"IBI (s)": WAVE, "other": -WAVE}).to_csv(index=False)
    assert read(text, state="IBI (s)").IBI.units == "s"


def test_an_interval_in_the_header(read):
    rows = (f"{i},{v:.6f},{-v:.6f}," for i, v in enumerate(WAVE))
    series = read(lines("X,CH1,CH2,Start,Increment,", "Sequence,Volt,Volt,-1e-3,1e-6", *rows))
    assert list(series) == ["CH1", "CH2", "status"] and series.CH1.units == "Volt"
    assert_allclose(series.time, 1e-6 * np.arange(200))
    assert_allclose(series.CH2, -WAVE, atol=1e-6)


def test_a_folder_of_files_with_different_intervals(tmp_path):
    for drive, dt in ((1, 0.2), (2, 0.1), (3, 0.2)):
        t = dt * np.arange(300)
        np.savetxt(
            tmp_path / f"drive_{drive}.csv", np.c_[t, np.sin(t)], header="t,v", delimiter=","
        )
    (tmp_path / "LICENSE").write_text("MIT")
    series = ch.read_series(tmp_path, parameters="drive")
    assert series.v.count() == 900
    assert_allclose(series.v, np.sin(series.time), atol=1e-12)
    xr.testing.assert_equal(xr.open_dataset(series.to_netcdf()), series)
    assert_allclose(ch.plot(series).lines[1].get_xdata()[-1], 29.9)
    assert_allclose(ch.section(series).time.diff("crossing")[:, :4], 2 * np.pi, rtol=1e-3)
    assert_allclose(as_series(series).pieces()[1][:, 0], np.sin(0.2 * np.arange(150)), atol=1e-9)
    with pytest.warns(UserWarning, match="taken as repeats"):
        ch.read_series(tmp_path)


def save_hdf5(path):
    with h5py.File(path, "w") as file:
        file["v"], file.attrs["dt"] = WAVE, 0.01


WRITERS = {
    "xlsx": lambda path: pd.DataFrame({"t": np.arange(200) / 100, "v": WAVE}).to_excel(
        path, index=False, startrow=2
    ),
    "mat": lambda path: savemat(path, {"v": WAVE, "fs": 100.0}),
    "npz": lambda path: np.savez(path, v=WAVE, time=np.arange(200) / 100),
    "h5": save_hdf5,
    "wav": lambda path: wavfile.write(path, 100, WAVE),
}


@pytest.mark.parametrize("ending", WRITERS)
def test_other_formats(ending, tmp_path):
    WRITERS[ending](path := tmp_path / f"rig.{ending}")
    series = ch.read_series(path, state="v")
    assert_allclose(series.v, WAVE, atol=1e-15)
    assert_allclose(series.time, np.arange(200) / 100)
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(ValueError, match=f"rig.{ending}"):
        ch.read_series(path)


def test_a_climate_models_netcdf(tmp_path):
    days = np.arange(200.0)
    attrs = {"units": "days since 1850-01-01", "calendar": "noleap", "bounds": "time_bnds"}
    variables = {"v": ("time", WAVE), "time_bnds": (("time", "nv"), np.c_[days, days + 1])}
    xr.Dataset(variables, {"time": ("time", days, attrs)}).to_netcdf(tmp_path / "run.nc")
    series = ch.read_series(tmp_path / "run.nc")
    assert_array_equal(series.v, WAVE)
    assert_array_equal(series.time, 86400 * days)


@pytest.mark.parametrize("value", ["10", "9.9e37", "-inf"])
def test_an_outlier_is_named_and_left_out(value, read):
    with pytest.warns(UserWarning, match="1 outliers of `v`.*sample 70"):
        series = read(lines("v", *map(str, WAVE[:70]), value, *map(str, WAVE[71:])))
    assert_array_equal(series.v, np.where(np.arange(200) == 70, np.nan, WAVE))


@pytest.mark.parametrize("header", ["date,count,level\n", ""])
@pytest.mark.parametrize("row", range(3))
def test_a_flawed_row_near_the_top_is_not_taken_for_a_note(header, row, tmp_path):
    def read(flaw):
        rows = [f"2024-01-{d + 1:02},{d * d % 7},{flaw if d == row else d % 5}" for d in range(20)]
        (path := tmp_path / "days.csv").write_text(header + "\n".join(rows))
        return ch.read_series(path, time=0)

    assert read("n/a").sizes["time"] == 20
    with pytest.raises(ValueError, match="about 3"):
        read("about 3")
