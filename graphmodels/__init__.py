"""Path problems as explicit state graphs, solved by scipy and networkx.

    text -read-> Case -model-> Model -compile-> StateGraph -solve-> Solution

The public names are listed in ``__init__.pyi``. Each is imported on first use, so
``graphmodels --help`` loads neither scipy nor networkx.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
