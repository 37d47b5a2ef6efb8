from tests.web.pages import browser

__all__ = ["browser"]
