"""What a page costs to lay out and print."""

from edscript.earthdawn.model.run import GameRun
from edscript.lang.values.answers import Grid, Page


def charge_for(run: GameRun, page: Page) -> Page:
    cells = [cell for block in page.blocks if isinstance(block, Grid) for row in block.rows for cell in row]
    run.spend(12 * len(cells) + sum(len(text) for text in (*page.blocks, *cells) if isinstance(text, str)) // 2)
    return page
