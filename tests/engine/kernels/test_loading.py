import sys

from engine.kernels import loading, sources
from engine.supervisor import Supervisor, supervised


def test_loading_can_be_stopped_but_is_none_of_a_tasks_progress(tmp_path, monkeypatch):
    modules, heard = ["first_of_two", "second_of_two"], []

    class Listener(Supervisor):
        def report(self, done):
            heard.append(done)

    for name in modules:
        (tmp_path / f"{name}.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sources, "modules_with_kernels", lambda _: modules)
    with supervised(Listener()):
        loading.load()
    assert all(map(sys.modules.pop, modules))
    assert heard == [None, None]
