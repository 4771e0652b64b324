import streamlit as st

from soccer_model.data import layouts
from soccer_model.data.schema import LEAGUES, TOP_FIVE
from soccer_model.errors import SoccerModelError
from soccer_model.store import library
from soccer_model.ui import address, controls, frame, jobs, own_files, show
from soccer_model.ui.text import plain, plain_lines


def current_seasons() -> None:
    before = library.entry(library.CURRENT)
    held = before.leagues if before else []
    st.markdown(
        "Download the last four seasons and the coming fixtures, and fit them as the dataset "
        "**current**. The Premier League also brings its players."
    )
    leagues = controls.several(
        "Leagues", "league", LEAGUES, held or TOP_FIVE, title=lambda x: f"{LEAGUES[x]} ({x})"
    )
    if without := [code for code in held if code not in leagues]:
        st.markdown(f"This takes out: {', '.join(LEAGUES[code] for code in without)}.")
    st.caption(
        f"Matches: {plain(layouts.FOOTBALL_DATA_CREDIT)}  \nPlayers: {show.CORE_CREDIT}, and for "
        f"earlier seasons {plain(layouts.FPL_CREDIT)}"
    )
    if st.button("Download and fit", type="primary", disabled=jobs.busy() or not leagues):
        address.write(address.current() | {"dataset": [library.CURRENT]})
        arguments = {"leagues": leagues, "without": without}
        jobs.start("The update", library.CURRENT, "update", arguments)


@st.dialog("Remove this dataset?")
def confirm_removal(name: str) -> None:
    st.markdown(
        f"The fits and rows of **{plain(name)}** will be deleted. Your own files stay as they are."
    )
    if st.button("Remove for good", type="primary") and jobs.editable():
        try:
            library.remove(name)
        except (SoccerModelError, OSError) as error:
            # Another tab may have removed it already, which is all that was wanted.
            if library.exists(name):
                st.error(plain(error))
                return
        jobs.forget()
        st.rerun()


def datasets() -> None:
    show.section("Datasets")
    for entry in library.datasets():
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            fits = ", ".join(dict.fromkeys(model for held in entry.fits.values() for model in held))
            period = f"{entry.period}, shipped" if entry.shipped else entry.period
            about = entry.problem or f"{period[:1].upper()}{period[1:]}. Models: {fits}."
            st.markdown(f"**{plain(entry.name)}**  \n{plain(about)}", width="stretch")
            removable = jobs.editable() and not entry.shipped
            if removable and st.button("Remove", key=f"remove:{entry.name}"):
                confirm_removal(entry.name)


def draw() -> None:
    st.title(frame.YOUR_DATA.title, anchor=False)
    if jobs.editable():
        tabs = {"Upload files": own_files.draw, "Current seasons": current_seasons}
        try:
            tabs[controls.tabs(*tabs)]()
        except SoccerModelError as error:
            st.error(plain_lines(error))
        # Under the button that started it, which a long upload's report pushes far down.
        jobs.status()
    else:
        st.info(plain(jobs.READ_ONLY))
    datasets()


frame.run(frame.YOUR_DATA, draw)
