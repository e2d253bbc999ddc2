from ..cli.app import make_app, run
from .bundle import bundle
from .mix import mix
from .plan import plan

if __name__ == "__main__":
    run(make_app("Steps of project.yml.", [mix, plan, bundle]))
