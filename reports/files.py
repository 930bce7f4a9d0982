"""Tables and charts as the bytes of their files."""

from io import BytesIO

import pandas as pd
from matplotlib.figure import Figure


def table_bytes(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False, lineterminator="\n").encode()


def chart_bytes(figure: Figure, kind: str) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format=kind, dpi=130)
    # The layout is the slow part, and holds for the next format.
    figure.set_layout_engine("none")
    return buffer.getvalue()
