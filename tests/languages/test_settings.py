"""The variables of pydantic's settings classes, held to what the library reads."""

import os
import re
import sys
import types
import warnings
from textwrap import dedent
from unittest import mock

import pytest

from tests.languages.marks import assert_sites, counts, marked, sites
from tests.support import ENV_VARS

V2 = """
from typing import Annotated, ClassVar, Final, Optional
from pydantic import AliasChoices, AliasPath, BaseModel, Field, PrivateAttr
from pydantic_settings import BaseSettings, SettingsConfigDict
"""
V1 = "from typing import ClassVar\nfrom pydantic.v1 import BaseModel, BaseSettings, Field\n"

CLASSES = {
    "fields": V2
    + dedent("""
        class Settings(BaseSettings):
            port: int = 80                                          <- PORT
            Token: str                                              <- TOKEN
            if True:
                debug: bool = False                                 <- DEBUG
            _secret: str = PrivateAttr("")
            limit: ClassVar[int] = 1
            quoted: "ClassVar[int]" = 1
            version: Final[int] = 1
            def url(self):
                local: int = 1
        class Plain(BaseModel):
            name: str
    """),
    "spellings": dedent("""
        import pydantic as p, pydantic_settings as ps, typing as t
        from pydantic_settings import BaseSettings as Base
        from typing import ClassVar as Shared
        class BaseSettings(ps.BaseSettings):
            port: int = p.Field(alias="listen")                     <- LISTEN
            limit: t.ClassVar[int] = 1
            other: Shared[int] = 1
        class Child(BaseSettings):
            host: str                                               <- HOST
        class Other(Base):
            user: str                                               <- USER
    """),
    "prefixes": V2
    + dedent("""
        PREFIX = "shop_"
        SHARED = SettingsConfigDict(env_prefix="all_")
        class A(BaseSettings):
            model_config = SettingsConfigDict(env_prefix=PREFIX)
            port: int                                               <- SHOP_PORT NEXT_PORT
        class B(A, env_prefix="next_"):
            host: str                                               <- NEXT_HOST
        class C(A):
            model_config = {"env_file": None}
            user: str                                               <- SHOP_USER
        class D(BaseSettings):
            class Config:
                env_prefix = f"{PREFIX}db_"
            name: str                                               <- SHOP_DB_NAME
        class E(BaseSettings):
            model_config = SettingsConfigDict(**SHARED, case_sensitive=True)
            Level: str                                              <- all_Level
        class F(BaseSettings):
            model_config = SHARED | {"env_prefix": PREFIX + "x_"}
            mode: str                                               <- SHOP_X_MODE
    """),
    "bases": V2
    + dedent("""
        class Mixin(BaseModel):
            region: str                                             <- A_REGION
        class A(Mixin, BaseSettings, env_prefix="a_"):
            pass
        class B(BaseSettings, env_prefix="b_"):
            port: int                                               <- B_PORT PORT
        class C(BaseSettings):
            host: str                                               <- HOST
        class Both(B, C):
            pass
    """),
    "aliases": V2
    + dedent("""
        KEY = "api_key"
        Zone = Annotated[str, Field(alias="tz")]
        class A(BaseSettings, env_prefix="a_"):
            one: str = Field(alias=KEY)                             <- API_KEY
            two: str = Field(alias="no", validation_alias="yes")    <- YES
            three: str = Field(validation_alias=AliasChoices("x", AliasPath("y", "z")))     <- X Y
            four: Annotated[str, Field(alias="inner")]              <- INNER
            five: str = Field(serialization_alias="out", alias=None)    <- A_FIVE
            six: str = Field(env="old")                             <- A_SIX
            seven: Zone                                             <- TZ
        class B(BaseSettings, env_prefix="b_", populate_by_name=True):
            port: int = Field(alias="listen")                       <- LISTEN B_PORT
        class C(BaseSettings, env_prefix="c_", env_prefix_target="alias"):
            host: str = Field(alias="name")                         <- C_NAME
            user: str                                               <- USER
    """),
    "nested": V2
    + dedent("""
        class Pool(BaseModel):
            size: int                                               <- A_DB__POOL__SIZE
        class Db(BaseModel):
            host: str = Field(alias="server")                       <- A_DB__SERVER
            pool: Optional[Pool]                                    <- A_DB__POOL
        class A(BaseSettings, env_prefix="a_", env_nested_delimiter="__"):
            db: Db | None                                           <- A_DB
        class B(BaseSettings):
            pool: Pool                                              <- POOL
    """),
    "first version": V1
    + dedent("""
        class A(BaseSettings):
            port = 80                                               <- A_PORT b_port
            one: str = Field(env="token")                           <- TOKEN token
            two: str = Field(env=["x", "y"])                        <- X Y x y
            three: str = Field(alias="other")                       <- A_THREE b_three
            limit: ClassVar[int] = 1
            url = property(lambda self: "")
            class Config:
                env_prefix = "a_"
        class B(A):
            host: str                                               <- server
            class Config:
                env_prefix = "b_"
                case_sensitive = True
                fields = {"host": {"env": "server"}}
    """),
}


@pytest.mark.parametrize("name", CLASSES)
def test_variables(repo, name):
    assert_sites(repo, ENV_VARS, "settings.py", CLASSES[name])


def settings_classes(text):
    module = types.ModuleType("example_settings")
    with warnings.catch_warnings(), mock.patch.dict(sys.modules, {module.__name__: module}):
        warnings.simplefilter("ignore")
        exec(text, module.__dict__)
    own = [value for value in module.__dict__.values() if getattr(value, "__module__", "") == module.__name__]
    return [each for each in own if any(base.__name__ == "BaseSettings" for base in each.__mro__[1:])]


def is_read(name, classes):
    """Whether a class takes a value from this variable, when it is the only one."""
    from pydantic.v1 import env_settings
    from pydantic_settings import BaseSettings, EnvSettingsSource

    with mock.patch.dict(os.environ, {name: '{"z": 1}'}, clear=True):
        first = [each for each in classes if not issubclass(each, BaseSettings)]
        second = [each for each in classes if issubclass(each, BaseSettings)]
        taken = [env_settings.EnvSettingsSource(None, None)(each) for each in first]
        return any(taken) or any(EnvSettingsSource(each)() for each in second)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no variables in lower case")
@pytest.mark.parametrize("name", CLASSES)
def test_the_library_reads_the_same_variables(name):
    pytest.importorskip("pydantic_settings")
    text, expected = marked(CLASSES[name])
    classes, names = settings_classes(text), {key for _, key in expected}
    words = set(re.findall(r"\w+", text.upper())) - {""}
    candidates = {prefix + word for word in words for prefix in {"", *(word for word in words if word.endswith("_"))}}
    assert {name for name in names | candidates if is_read(name, classes)} == names


def test_a_base_in_another_file(repo):
    source = """
        from pydantic_settings import SettingsConfigDict
        from .base import PREFIX, Base, BaseSettings
        class A(Base):
            model_config = SettingsConfigDict(env_file=".env")
            port: int                                               <- PORT
        class B(Base):
            class Config:
                env_prefix = PREFIX
            host: str                                               <- {PREFIX}HOST
        class Api(Base):
            model_config: ClassVar[SettingsConfigDict] = made(API)
            url: str                                                <- {MADE(API)}URL
        class Row(Base):
            model_config = made(ROW)
            cell: str
        class C(BaseSettings):
            user: str
        class Options:
            env_prefix: str = "a_"
    """
    assert_sites(repo, ENV_VARS, "a.py", source)


def test_with_a_prefix_of_the_rule(repo):
    source = V2 + dedent("""
        from .base import PREFIX
        class A(BaseSettings, env_prefix="ACME_DB_"):
            port: int                                               <- ACME_DB_PORT
            home: str = Field(alias="HOME")
        class B(BaseSettings, env_prefix=PREFIX):
            host: str                                               <- ACME_HOST
    """)
    assert_sites(repo, ENV_VARS + 'prefix = "ACME_"\n', "a.py", source)


def test_a_field_and_a_read_of_one_variable_are_one_name(repo):
    repo.adopt(ENV_VARS + "baseline = false\n", {"a.py": 'import os\nport = os.environ["PORT"]\n'})
    repo.write({"a.py": V2 + "class A(BaseSettings):\n    port: int\n"})
    assert repo.check().verdict == (0,)


def test_models_that_hold_themselves_or_multiply(repo):
    settings = 'class S(BaseSettings, env_nested_delimiter="__"):\n    m: M9\n'
    circle = 'A = {**A}\nclass M9(BaseModel):\n    model_config = A\n    m: "M9"\n'
    assert sites(repo, ENV_VARS, {"a.py": V2 + circle + settings}) == [(8, "M__M"), (10, "M")]
    levels = "".join(f"class M{n + 1}:\n" + "".join(f"    f{i}: M{n}\n" for i in range(9)) for n in range(9))
    with mock.patch("ratchets.languages.python.settings.models.MOST_FIELDS", 100):
        assert counts(repo, ENV_VARS, {"a.py": V2 + levels + settings}) == {"a.py": None}
