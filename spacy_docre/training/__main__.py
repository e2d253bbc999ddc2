from ..cli.app import make_app, run
from .bundle import bundle
from .drill import drill
from .gather import gather
from .plan import plan
from .prepare import prepare
from .score import score
from .tables import tables

if __name__ == "__main__":
    run(make_app("Steps of project.yml.", [prepare, plan, score, tables, gather, drill, bundle]))
