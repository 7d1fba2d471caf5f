"""Made-up projects in the format of Kamei's data."""

import zipfile
from datetime import datetime, timedelta

import numpy as np

HEADER = "transactionid,commitdate,ns,nm,nf,entropy,la,ld,lt,fix,ndev,pd,npt,exp,rexp,sexp,bug"


def rows(seed=0, count=120, signal=True):
    """The header, then changes by date. With `signal`, newcomers write most of the defects."""
    random = np.random.default_rng(seed)
    table = [HEADER.split(",")]
    for number in range(count):
        nf, lt, exp = random.integers(1, 9), random.integers(10, 900), random.integers(1, 500)
        la, ld = random.integers(1, 80, 2) / (nf * lt)
        bug = random.random() < ((0.9 if exp < 150 else 0.05) if signal else 0.3)
        date = datetime(2001, 1, 1) + timedelta(days=number)
        fix, ndev, pd, sexp = random.integers(0, (2, 30, 900, 300))
        cells = [number, f"{date:%Y/%m/%d %H:%M}", 1, 1, nf, random.random(), la, ld, lt, fix]
        table.append([str(cell) for cell in [*cells, ndev, pd, 0.5, exp, exp, sexp, int(bug)]])
    return table


def text(table, separator=","):
    return "".join(separator.join(row) + "\r\n" for row in table)


def write_csv(path, table, separator=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text(table, separator).encode())
    return path


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path
