from webapp.boards.roads import Roads


class Congestion(Roads):
    """Its screens are those of webapp.rooms.activities.congestion_screens."""
