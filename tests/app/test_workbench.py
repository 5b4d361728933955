"""The addresses of the Your data page."""

from polycode.app.your_data.workbench import Upload, Workbench


def table(name):
    lines = [f"{n / 7:.2f},{'ab'[n % 2]},{'xyz'[n % 3]}" for n in range(30)]
    return Upload(name, "\n".join(["size,side,class", *lines]).encode())


def test_each_address_leads_back_to_its_own_reading():
    bench, visited = Workbench(), []
    for act in (
        lambda: None,
        lambda: bench.open_sample("iris"),
        lambda: bench.open(table("mine.csv")),
        lambda: bench.choose(label=["side"]),
    ):
        act()
        visited.append((bench.link(), bench.attempt))
    assert [list(link) for link, _ in visited] == [[], ["data"], ["file"], ["file"]]
    for link, reading in reversed(visited):
        assert bench.follow(link)
        assert (bench.attempt, bench.link()) == (reading, link)


def test_an_address_reaches_neither_another_visitors_file_nor_a_forgotten_one():
    bench, other = Workbench(), Workbench()
    bench.open(table("first.csv"))
    other.open(table("theirs.csv"))
    first = bench.link()
    assert not other.follow(first)
    for number in range(3):
        bench.open(table(f"{number}.csv"))
    assert not bench.follow(first)
    assert not bench.follow({"data": "../secret"})
    assert bench.attempt.file.name == "2.csv"
