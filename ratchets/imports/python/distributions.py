"""Which modules the standard library and distributions provide, whatever is installed."""

import re
import sys
from collections.abc import Collection, Iterable, Mapping

_IN_SOME_VERSIONS = """
    aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 mailcap
    msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sre_compile sre_constants sre_parse sunau
    telnetlib uu xdrlib _compression _crypt _interpchannels _interpqueues _interpreters _msi _pydatetime _pylong
    _pyrepl _sha2 _sha256 _sha512 _wmi _zstd __main__ _typeshed
"""
STANDARD = sys.stdlib_module_names | frozenset(_IN_SOME_VERSIONS.split())
"""Of every Python from 3.11 on."""

_OTHER_NAMES = """
    apache-airflow:airflow argon2-cffi:argon2 attrs:attr beautifulsoup4:bs4 biopython:Bio cx-oracle:cx_Oracle
    discord.py:discord django-cors-headers:corsheaders django-crispy-forms:crispy_forms django-environ:environ
    django-debug-toolbar:debug_toolbar django-allauth:allauth django-filter:django_filters django-storages:storages
    django-model-utils:model_utils django-mptt:mptt django-oauth-toolkit:oauth2_provider django-taggit:taggit
    djangorestframework:rest_framework djangorestframework-simplejwt:rest_framework_simplejwt dnspython:dns
    faiss-cpu:faiss faiss-gpu:faiss fonttools:fontTools fpdf2:fpdf gitpython:git google-auth:google.oauth2
    google-api-python-client:googleapiclient googleapis-common-protos:google.api,google.rpc,google.type grpcio:grpc
    grpcio-tools:grpc_tools grpcio-status:grpc_status ipython:IPython markdown-it-py:markdown_it
    matplotlib:mpl_toolkits,pylab msgpack-python:msgpack mysql-connector-python:mysql mysqlclient:MySQLdb
    opencv-contrib-python:cv2 opencv-contrib-python-headless:cv2 opencv-python:cv2 opencv-python-headless:cv2
    opensearch-py:opensearchpy opentelemetry-api:opentelemetry opentelemetry-sdk:opentelemetry paho-mqtt:paho
    pdfminer.six:pdfminer pillow:PIL protobuf:google.protobuf psycopg2-binary:psycopg2 py-cpuinfo:cpuinfo
    pyaudio:pyaudio pycairo:cairo pycryptodome:Crypto pycryptodomex:Cryptodome pyelftools:elftools pygithub:github
    pygobject:gi pyhamcrest:hamcrest pyjwt:jwt pymongo:bson,gridfs pymupdf:fitz pynacl:nacl pyopengl:OpenGL
    pyopenssl:OpenSSL pyserial:serial pysocks:socks pytest:_pytest,py pytest-xdist:xdist pyusb:usb pywavelets:pywt
    pywin32:pythoncom,pywintypes,win32api,win32com,win32con,win32event,win32file,win32gui,win32process,win32security
    pyyaml:yaml pyzmq:zmq python-telegram-bot:telegram scikit-build:skbuild scikit-image:skimage scikit-learn:sklearn
    scikit-optimize:skopt setuptools:pkg_resources snowflake-connector-python:snowflake strawberry-graphql:strawberry
    graphql-core:graphql tortoise-orm:tortoise umap-learn:umap websocket-client:websocket wxpython:wx
    imbalanced-learn:imblearn import-linter:importlinter factory-boy:factory ruamel.yaml:ruamel.yaml
"""
_AFFIXES = re.compile(r"^python3?_|_(?:python3?|py|binary|cpu|gpu|nightly)$")
_OF_STUBS = re.compile(r"^types_|_stubs$")
_DEEPEST_PACKAGE = 10
"""The parts of a module's name that may be those of its distribution."""
_API_VERSION = re.compile(r"_v\d\w*$")


def normal(name: str) -> str:
    """One spelling for a distribution's or a module's name."""
    return re.sub(r"[-_.]+", "_", name).lower()


_KNOWN = {normal(entry.partition(":")[0]): entry.partition(":")[2].split(",") for entry in _OTHER_NAMES.split()}


def provided(distributions: Iterable[str], extra: Mapping[str, list[str]]) -> frozenset[str]:
    """The normal names under which these distributions are imported. `extra` adds to the known ones."""
    added = {normal(name): modules for name, modules in extra.items()}
    names = set()
    for name in map(normal, distributions):
        bare = _AFFIXES.sub("", name)
        modules = [*_KNOWN.get(name, ()), *_KNOWN.get(bare, ()), *added.get(name, ())]
        names |= {name, bare, *map(normal, modules)}
    return frozenset(names)


def stubbed(distributions: Iterable[str]) -> list[str]:
    """The distributions for which these hold types: `requests` for `types-requests`, `pandas` for `pandas-stubs`."""
    return [_OF_STUBS.sub("", name) for name in map(normal, distributions) if _OF_STUBS.search(name)]


def covers(names: frozenset[str], module: str, members: Collection[str] = ()) -> bool:
    """Whether `provided` names hold the module, a package above it, or each of the members taken from it."""
    if normal(module) in names:
        return True
    parts = [_API_VERSION.sub("", part) for part in module.split(".")[:_DEEPEST_PACKAGE]]
    if any(normal("_".join(parts[: end + 1])) in names for end in range(len(parts))):
        return True
    return bool(members) and all(covers(names, f"{module}.{member}") for member in members)
