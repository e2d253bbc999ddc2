from ..cli.app import make_app, run
from .averaging import average
from .bundle import bundle
from .mix import mix
from .plan import plan
from .relabel import relabel

if __name__ == "__main__":
    run(make_app("Steps of project.yml.", [mix, plan, average, relabel, bundle]))
