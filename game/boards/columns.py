from game.boards.base import Board


class ColumnsBoard(Board):
    """The learner picks one of a table's experts."""

    seat = "learner"
