import pytest

from tests.web.serving import served


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of a real server, whose folder holds files that no request may read."""
    folder = tmp_path_factory.mktemp("served")
    for name in ("secret.toml", "secret"):
        (folder / name).write_text("decks = 3")
    with served(folder) as (address, _):
        yield address
