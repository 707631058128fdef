"""A client generated from the OpenAPI document, and the engine inside PettingZoo."""

import re
import shutil
import sys

import pytest

from shared_tests.services import ROOT, run

pytestmark = pytest.mark.slow

NODE_TOOLS = ["openapi-typescript@7.13.0", "openapi-fetch@0.17.0", "typescript@5.9.3"]
CLIENT = """
import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

const client = createClient<paths>({ baseUrl: "URL" });
const move = await client.POST("/predict_move", { body: { board: "X........", ai_symbol: "O" } });
const state = await client.POST("/game_state", { body: { moves: ["b2", 0] } });
const cell: number | null | undefined = move.data?.ai_move_index;
console.log(cell, state.data?.to_move);
// @ts-expect-error: the types must still refuse what is wrong
export const wrong = () => client.POST("/predict_move", { body: { difficulty: "harder" } });
"""


def test_a_generated_typescript_client_compiles_and_plays(real_api, tmp_path):
    if not (npm := shutil.which("npm")):
        pytest.skip("No npm. Install Node.js.")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "client.ts").write_text(CLIENT.replace("URL", real_api.url))
    for command in (
        [npm, "install", "--prefer-offline", "--no-audit", "--ignore-scripts", *NODE_TOOLS],
        ["curl", "-s", "--noproxy", "*", "-o", "openapi.json", f"{real_api.url}/openapi.json"],
        [tmp_path / "node_modules/.bin/openapi-typescript", "openapi.json", "-o", "schema.ts"],
        [
            tmp_path / "node_modules/.bin/tsc",
            "--strict",
            "--skipLibCheck",
            "--module",
            "nodenext",
            "--target",
            "es2022",
            "client.ts",
        ],
        ["node", "client.js"],
    ):
        done = run(*command, cwd=tmp_path, NO_COLOR=1)
        assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout == "4 X\n"


def test_the_engine_never_loses_in_pettingzoo():
    output = run(sys.executable, ROOT / "examples/pettingzoo_opponent.py").stdout
    won, _, lost = map(int, re.findall(r"\d+", output.splitlines()[-1]))
    assert (won > 85, lost) == (True, 0)
