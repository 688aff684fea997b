import pytest

from tests.clients import Client


@pytest.fixture
def client(tmp_path):
    return Client(tmp_path)
