from tests.support.chaser_play import party

__all__ = ["party"]
