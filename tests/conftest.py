import pytest

from crenel.game.viewer import shelf
from crenel.tools.lab.store import FOLDER_VARIABLE


@pytest.fixture(scope="session", autouse=True)
def shared_store(tmp_path_factory):
    """Where fixtures that outlive a test keep results, so that the user's own store is never touched."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("store")))
        patch.setenv(shelf.FOLDER_VARIABLE, str(tmp_path_factory.mktemp("replays")))
        yield


@pytest.fixture(autouse=True)
def store(tmp_path_factory, monkeypatch):
    """Each test starts with an empty store. To play the same matches twice in one test, ask for `fresh`."""
    folder = tmp_path_factory.mktemp("store")
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    return folder
