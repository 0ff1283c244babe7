// A page in headless Chromium, driven through the DevTools protocol on a pipe.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const kFlags = ['--headless', '--remote-debugging-pipe', '--disable-gpu', '--disable-quic',
  '--no-first-run', '--disable-background-networking', '--disable-component-update',
  '--disable-sync', '--disable-dev-shm-usage'];

export class Browser {
  constructor() {
    this.profile = mkdtempSync(join(tmpdir(), 'warpsim-chromium-'));
    // Chromium refuses to start as root with its sandbox on.
    const asRoot = process.getuid() === 0 ? ['--no-sandbox'] : [];
    this.process = spawn('chromium', [...kFlags, ...asRoot, `--user-data-dir=${this.profile}`],
      { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
    this.exited = once(this.process, 'exit');
    /** What the console showed, dialogs, and requests for anything but the page. */
    this.problems = [];
    this.calls = [];
    let unread = '';
    this.process.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  receive({ id, result, error, method, params }) {
    if (id !== undefined) {
      if (error) this.calls[id].reject(new Error(error.message));
      else this.calls[id].resolve(result);
    } else if (method === 'Page.loadEventFired') {
      this.onLoad();
    } else if (/exceptionThrown|consoleAPICalled|entryAdded|DialogOpening/.test(method) ||
        (method === 'Network.requestWillBeSent' && params.request.url !== this.url)) {
      this.problems.push(`${method}: ${JSON.stringify(params)}`);
    }
  }

  send(method, params = {}) {
    return new Promise((resolve, reject) => {
      const id = this.calls.push({ resolve, reject }) - 1;
      const message = { id, method, params, sessionId: this.sessionId };
      this.process.stdio[3].write(`${JSON.stringify(message)}\0`);
    });
  }

  async open(file) {
    if (!this.sessionId) {
      const { targetId } = await this.send('Target.createTarget', { url: 'about:blank' });
      const session = await this.send('Target.attachToTarget', { targetId, flatten: true });
      this.sessionId = session.sessionId;
      for (const domain of ['Page', 'Runtime', 'Log', 'Network'])
        await this.send(`${domain}.enable`);
      await this.resize(1280, 900);
    }
    this.url = pathToFileURL(file).href;
    const loaded = new Promise((resolve) => { this.onLoad = resolve; });
    await this.send('Page.navigate', { url: this.url });
    await loaded;
  }

  resize(width, height) {
    return this.send('Emulation.setDeviceMetricsOverride',
      { width, height, deviceScaleFactor: 1, mobile: false });
  }

  /** The value of an expression, once the page has drawn what it had to. */
  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
      expression: `new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
                     .then(() => ${expression})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
    return result.value;
  }

  text(selector) {
    return this.evaluate(`document.querySelector('${selector}').textContent`);
  }

  /** Scrolls to an element, and gives its middle. */
  async find(selector) {
    const element = `document.querySelector('${selector}')`;
    await this.evaluate(`${element}.scrollIntoView({block: 'center'})`);
    const box = await this.evaluate(`${element}.getBoundingClientRect().toJSON()`);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  mouse(type, point, more = {}) {
    return this.send('Input.dispatchMouseEvent', { type, ...point, ...more });
  }

  async drag(from, to, clickCount = 1) {
    await this.mouse('mousePressed', from, { button: 'left', clickCount });
    if (to !== from) await this.mouse('mouseMoved', to, { button: 'left', buttons: 1 });
    await this.mouse('mouseReleased', to, { button: 'left', clickCount });
  }

  async click(selector, clickCount = 1) {
    const point = await this.find(selector);
    await this.drag(point, point, clickCount);
  }

  async press(key) {
    for (const type of ['keyDown', 'keyUp'])
      await this.send('Input.dispatchKeyEvent', { type, key });
  }

  /** Does the work and ends. Any page must also fit a narrow window, and cause no problem. */
  async check(work) {
    try {
      await work();
      await this.resize(400, 800);
      assert(await this.evaluate('document.documentElement.scrollWidth <= 400'),
        'a narrow window scrolls sideways');
    } finally {
      await this.close();
      assert.deepEqual(this.problems, []);
    }
  }

  async close() {
    this.sessionId = undefined;
    this.send('Browser.close');
    await this.exited;
    rmSync(this.profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
