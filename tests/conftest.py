import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session", autouse=True)
def own_cache(request, tmp_path_factory):
    """Built cases are shared by all tests, and kept out of the user's cache."""
    os.environ["XDG_CACHE_HOME"] = str(request.config.cache.mkdir("autograder"))
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture
def grade(tmp_path):
    """Grade a dict of files, or a path, through the command line."""
    from support import Graded

    uploads = iter(range(100))

    def run(upload, *options, **settings):
        return Graded.of(upload, tmp_path / f"run{next(uploads)}", *options, **settings)

    return run


@pytest.fixture(scope="session")
def package(tmp_path_factory, own_cache):
    """The Gradescope zip of hw2, cut down to two problems."""
    from support import cli, copy_of_course

    path = tmp_path_factory.mktemp("package") / "autograder.zip"
    course = copy_of_course(path.with_name("course"))  # `package` draws a seed, and keeps it there
    options = ("--course", course, "--assignment", "hw2", "--only", "adaboost,svm")
    done = cli("package", *options, "-o", path)
    assert "points to 47." in done.stdout
    return path


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def show(self, page, width):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get(page.as_uri())

    def ask(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def text(self, selector):
        return self.driver.find_element("css selector", selector).text


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and chromedriver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run disable-sync"
    flags += " disable-background-networking disable-component-update"
    flags += " no-sandbox" * (os.geteuid() == 0)  # Chromium will not start as root without it
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as driver:
        yield Browser(driver)


@pytest.fixture(scope="session")
def sets():
    """ps3's own four data sets."""
    from course_data import read_sets
    from support import DATA

    if not DATA.is_dir():
        pytest.skip("the courses' own data is absent")
    with open(DATA / "data_ps3_2.mat", "rb") as file:
        return read_sets(file)


@pytest.fixture
def small(tmp_path):
    from small_course import small_course

    return small_course(tmp_path / "course")


@pytest.fixture
def libraries(tmp_path):
    """A folder for installing libraries in, and the prelude that makes a command see it."""
    folder = tmp_path / "site-packages"
    folder.mkdir()
    return folder, f"sys.path.append({str(folder)!r})"
