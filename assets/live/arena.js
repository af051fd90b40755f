// The arena: it asks the server for a lineup's clips, plays them, and adds what a person does to the next request.
import { listenToHeldKeys, listenToTouches } from "./arena-input.js";
import { Lights } from "./lights.js";
import { Player, TRAIL_STEPS } from "./player.js";

// While a run plays, a lineup stays this long, or until a moment after its champion has ended.
// The first ones stay less long, because early generations differ most.
const STAYS_MS = [4000, 5000, 7000, 10_000, 14_000];
const [SHORTEST_STAY_MS, AFTER_END_MS, AFTER_TOUCH_MS] = [2500, 1200, 7000];
const FETCH_AHEAD_SECONDS = 1.5;
const RETRY_MS = 1000;
const CALM = matchMedia("(prefers-reduced-motion: reduce)");
const MARKUP = `
  <p class="standing"><strong></strong><span></span><small></small></p>
  <div class="field"><canvas tabindex="0" role="application"></canvas><i class="aim"></i><p class="banner" role="status"></p></div>
  <div class="actions">
    <button type="button" data-control="freeze"></button>
    <button type="button" data-control="start">New start</button>
    <button type="button" data-control="try"></button>
    <p class="hint"></p>
  </div>`;

export class Arena {
  // `server` has a Poller's `fetchFrame` and `refresh`. If it `isRecorded`, it has one clip for a lineup, which nothing changes.
  constructor(panel, server, findDiagram, { hasButtons = true, isRecorded = false } = {}) {
    Object.assign(this, { server, isRecorded });
    this.root = Object.assign(document.createElement("div"), { className: "arena", innerHTML: MARKUP, hidden: true });
    panel.append(this.root);
    this.find = (selector) => this.root.querySelector(selector);
    this.player = new Player(this.find("canvas"), () => this.follow());
    this.lights = new Lights(findDiagram);
    Object.assign(this, { lineup: null, start: 0, touches: [], keys: null, isFrozen: CALM.matches, requests: 0 });
    if (isRecorded) this.dropInput();
    else listenToTouches(this.player.canvas, this.find(".aim"), (x, y) => this.touch(x, y));
    this.find(".actions").hidden = !hasButtons && !this.isFrozen; // One that starts frozen needs its Replay button.
    this.find('[data-control="freeze"]').onclick = () => this.freeze(!this.isFrozen);
    this.find('[data-control="start"]').onclick = () => this.restart(this.start + 1);
    this.find('[data-control="try"]').onclick = () => (this.keys ? this.stopTrying() : this.startTrying());
  }

  dropInput() {
    for (const element of this.root.querySelectorAll('[data-control="start"], [data-control="try"], .hint')) element.hidden = true;
    this.player.canvas.removeAttribute("tabindex");
    this.player.canvas.role = "img";
  }

  // `run` tells one run's lineups from another's.
  async show({ lineup, caption, visits }, run) {
    this.wanted = lineup;
    if (lineup === this.lineup) return this.showVisits(visits);
    const [start, turn] = run === this.run ? [this.start, this.turn + 1] : [0, 0];
    const clip = await this.server.fetchFrame({ lineup, start }, "replay");
    if (lineup !== this.wanted || lineup === this.lineup) return;
    this.endTrial();
    Object.assign(this, { lineup, run, start, turn, touches: [], isReleased: false, shownAt: performance.now() });
    this.leaveAt = this.shownAt + (STAYS_MS[turn] ?? STAYS_MS.at(-1));
    this.requests++;
    this.root.hidden = false;
    this.root.dataset.lineup = lineup;
    this.find("strong").textContent = caption;
    this.load(clip, this.isFrozen ? clip.agents[0].length : 0);
    this.showVisits(visits);
  }

  showVisits({ count, text, shapes }) {
    this.root.dataset.visits = count;
    this.find(".standing small").textContent = text;
    this.player.setMarks(shapes);
  }

  hide() {
    if (!this.lineup) return;
    this.endTrial();
    this.requests++;
    Object.assign(this, { lineup: null, isLoading: false });
    this.root.hidden = true;
    this.player.setPlaying(false);
    this.lights.hide();
  }

  // The lineup that the server should stay with, or null for whichever is current.
  heldLineup(isEvolving) {
    const wantsToStay = this.keys || (isEvolving && performance.now() < this.leaveAt);
    return wantsToStay && !this.isReleased ? this.lineup : null;
  }

  release() {
    this.isReleased = true;
  }

  figure() {
    return this.server.fetchFrame({ ...this.query(), step: Math.floor(this.player.step), visits: this.root.dataset.visits, picture: true }, "replay");
  }

  query() {
    const written = (events) => events?.map((event) => event.join("_")).join(" ") ?? null;
    return { lineup: this.lineup, start: this.start, touches: written(this.touches), keys: written(this.keys) };
  }

  // The step on screen, unless a clip is on its way that starts somewhere else.
  get step() {
    return this.awaitedStep ?? this.player.step;
  }

  // Without a step, the replay goes on from wherever it has got to. Of several requests, the last one counts.
  async fetchClip(step = this.awaitedStep) {
    if (!this.lineup) return;
    this.awaitedStep = step;
    const request = ++this.requests;
    const first = Math.max(Math.floor(this.step) - TRAIL_STEPS, 0);
    this.isLoading = true;
    try {
      const clip = await this.server.fetchFrame({ ...this.query(), step: first }, "replay");
      if (request === this.requests) this.load(clip, this.step);
    } catch (error) {
      console.warn(error);
      setTimeout(() => request === this.requests && this.root.isConnected && this.fetchClip(step), RETRY_MS);
    }
  }

  load(clip, step) {
    clearTimeout(this.loopTimer);
    Object.assign(this, { isLoading: false, awaitedStep: null, loopTimer: null });
    this.player.load(clip, step);
    this.player.canvas.ariaLabel = this.isRecorded ? clip.label : `${clip.label} ${clip.touch_hint} The arrow keys aim, and Enter clicks.`;
    this.named = clip.agents.filter((agent) => agent.name);
    this.find(".standing span").replaceChildren(
      ...this.named.map(({ colour }) => Object.assign(document.createElement("b"), { style: `--colour: ${colour}` })),
    );
    this.arrange();
  }

  arrange() {
    const { player, keys } = this;
    player.speed = keys ? player.clip.manual_speed : 1;
    player.setPlaying(keys ? keys.length > 0 && !this.verdictAt : !this.isFrozen);
    const freeze = this.find('[data-control="freeze"]');
    Object.assign(freeze, { textContent: this.isFrozen ? "Replay" : "Freeze", hidden: Boolean(keys) });
    this.find('[data-control="try"]').textContent = keys ? "Stop trying" : "Try it yourself";
    this.find(".hint").textContent = keys ? player.clip.keys_hint : player.clip.touch_hint;
    if (!this.verdictAt) this.find(".banner").textContent = keys?.length === 0 ? `${player.clip.keys_hint} Press a key to begin.` : "";
  }

  // After each drawing.
  follow() {
    if (!this.lineup) return;
    const { player, player: { clip, step } } = this;
    this.lights.show(player);
    this.root.dataset.step = Math.floor(step);
    this.root.querySelectorAll(".standing b").forEach((figure, index) => {
      const { name, returns } = this.named[index];
      const text = `${name}: ${Math.round(player.valueOf(returns, 0, Math.floor(step))) || 0}`;
      if (figure.textContent !== text) figure.textContent = text;
    });
    if (this.isLoading || !player.isPlaying) return;
    if (this.keys && player.hasEnded(clip.agents.at(-1))) this.judge(clip.verdict);
    else if (!clip.is_final && step > clip.last - FETCH_AHEAD_SECONDS * clip.steps_per_second) this.fetchClip();
    else if (!this.keys && !this.loopTimer) this.noticeEnd();
  }

  // Ghosts that merely stand about do not keep a loop waiting.
  noticeEnd() {
    if (!this.named.every((agent) => this.player.hasEnded(agent))) return;
    const endsAt = Math.max(performance.now() + AFTER_END_MS, this.shownAt + SHORTEST_STAY_MS);
    this.leaveAt = Math.min(this.leaveAt, endsAt);
    this.loopTimer = setTimeout(() => this.root.isConnected && !this.isFrozen && this.restart(), endsAt + 400 - performance.now());
  }

  restart(start = this.start) {
    const { clip } = this.player;
    const isSame = start === this.start && !this.touches.length && !this.keys && !clip.first && !this.isLoading;
    if (start !== this.start) this.stay(STAYS_MS.at(-1));
    Object.assign(this, { start, touches: [], keys: this.keys && [], verdictAt: null });
    if (isSame) this.load(clip, 0);
    else this.fetchClip(0);
  }

  stay(milliseconds) {
    this.leaveAt = Math.max(this.leaveAt, performance.now() + milliseconds);
  }

  freeze(isFrozen) {
    this.isFrozen = isFrozen;
    if (!isFrozen && this.player.hasEnded(this.player.clip.agents[0])) this.restart();
    else this.arrange();
  }

  // After the end there is nothing to touch, so the episode starts again with this touch.
  touch(clientX, clientY) {
    const { player } = this;
    const { x, y } = player.worldPoint(clientX, clientY);
    const isOver = !this.keys && !this.isLoading && this.named.every((agent) => player.hasEnded(agent));
    const startsAgain = isOver || this.touches.length >= player.clip.most_touches;
    if (startsAgain && this.keys) return;
    if (startsAgain) this.touches = [];
    this.touches.push([startsAgain ? 0 : Math.floor(this.step), x.toFixed(2), y.toFixed(2)]);
    clearTimeout(this.loopTimer);
    this.stay(AFTER_TOUCH_MS);
    this.fetchClip(startsAgain ? 0 : undefined);
  }

  startTrying() {
    this.stopListening = listenToHeldKeys(this.root, this.player.clip.keys, (bits) => this.hold(bits), () => this.stopTrying());
    Object.assign(this, { keys: [], isReleased: false });
    clearTimeout(this.loopTimer);
    this.restart();
  }

  hold(bits) {
    // A key that is still being tapped at the end should not sweep the verdict away.
    if (this.verdictAt && bits && performance.now() > this.verdictAt + AFTER_END_MS) Object.assign(this, { keys: [], touches: [], verdictAt: null });
    if (this.verdictAt || (!bits && !this.keys.length)) return;
    if (this.keys.length >= this.player.clip.most_key_changes) return this.judge("That is as many keys as one try can hold.");
    // A tap counts for at least one step.
    const step = this.keys.length ? Math.max(Math.ceil(this.step), this.keys.at(-1)[0] + 1) : 0;
    this.keys.push([step, bits]);
    this.fetchClip(step ? undefined : 0);
  }

  judge(verdict) {
    this.verdictAt = performance.now();
    this.player.setPlaying(false);
    this.find(".banner").textContent = `${verdict} Press a key to try again.`;
  }

  endTrial() {
    this.stopListening?.();
    Object.assign(this, { keys: null, verdictAt: null });
  }

  stopTrying() {
    this.endTrial();
    this.touches = [];
    this.fetchClip(0);
    this.server.refresh();
  }
}
