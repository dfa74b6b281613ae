import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { end, freePort, until } from "../../test/support/processes.ts";
import { type Call, sample } from "./load.ts";
import { onServerCore, requireProgram, SCRATCH, stopLater } from "./machine.ts";

const BARE_SERVER = fileURLToPath(new URL("./bare-server.ts", import.meta.url));
const NCHAN_MODULE = process.env.NCHAN_MODULE ?? "/usr/lib/nginx/modules/ngx_nchan_module.so";
const NCHAN_ADVICE = "install nginx-light and libnginx-mod-nchan";

async function startPeer(port: number, program: string, args: string[]): Promise<string> {
  const url = `http://127.0.0.1:${port}`;
  await onServerCore(async () => {
    const child = spawn(program, args, { stdio: ["ignore", "ignore", "inherit"] });
    stopLater(() => end(child, "SIGTERM"));
    await until(program, () => fetch(url));
  });
  return url;
}

/** Bare Fastify, answering with the very bytes that our service gives for these calls. */
export async function startBare(ourUrl: string, read: Call, post?: Call): Promise<string> {
  const port = await freePort();
  const replies = [await (await sample(ourUrl, read)).text(), post ? await (await sample(ourUrl, post)).text() : ""];
  const files = replies.map((reply, index) => {
    const file = join(SCRATCH, `reply-${port}-${index}`);
    writeFileSync(file, reply);
    return file;
  });
  const url = await startPeer(port, process.execPath, ["--import", "tsx", BARE_SERVER, String(port), ...files]);
  assert.equal(await (await sample(url, read)).text(), replies[0]);
  if (post) assert.equal(await (await sample(url, post)).text(), replies[1]);
  return url;
}

/** Nchan with one worker. /pub/N takes a message; /sub gives all that is new on channels 0 to 2; /poll never waits. */
export async function startNchan(): Promise<string> {
  const nginx = requireProgram(NCHAN_ADVICE, "nginx");
  if (!existsSync(NCHAN_MODULE)) throw new Error(`${NCHAN_MODULE} is missing: ${NCHAN_ADVICE}, or set NCHAN_MODULE`);
  const port = await freePort();
  const config = join(SCRATCH, `nginx-${port}.conf`);
  const tempPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${SCRATCH}/${kind};`,
  );
  writeFileSync(
    config,
    `load_module ${NCHAN_MODULE};
    daemon off; worker_processes 1; pid ${SCRATCH}/nginx-${port}.pid; error_log /dev/null;
    events { worker_connections 1024; }
    http {
      access_log off; keepalive_requests 100000000; ${tempPaths.join(" ")}
      server {
        listen 127.0.0.1:${port};
        nchan_message_buffer_length 100; nchan_message_timeout 24h;
        location ~ ^/pub/(\\d+)$ { nchan_publisher; nchan_channel_id $1; }
        location = /sub { nchan_subscriber longpoll; nchan_channel_id 0 1 2; nchan_longpoll_multipart_response raw; }
        location = /poll { nchan_subscriber intervalpoll; nchan_channel_id 0 1 2; }
        location / { return 204; }
      }
    }`,
  );
  return startPeer(port, nginx, ["-e", "stderr", "-p", SCRATCH, "-c", config]);
}
