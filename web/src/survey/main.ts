/** The survey of `levelscope study design`: who is answering, their questions, and their judgements file. */

import "../shared/theme.css";
import "./survey.css";

import { initJsPsych } from "jspsych";
import { readPageData } from "../shared/data";
import { type Child, html, setChildren } from "../shared/dom";
import { createCsvFile, downloadFile } from "../shared/export";
import { MessagePlugin, listImages, TripletPlugin } from "./plugins";
import { type Answer, Session, type Survey } from "./session";

const survey = readPageData<Survey>();
const participants = survey.conditions[0].trials.length;
const display = html("main");
const warning = html("p", { class: "warning", role: "alert" });
document.body.append(warning, display);

/** A blank between questions, in milliseconds, so that each is seen to be new. */
const GAP = 120;
const SUBMIT_TIMEOUT_MS = 15_000;

function showCard(heading: string, ...children: Child[]): void {
  setChildren(display, html("div", { class: "card message" }, html("h1", {}, heading), ...children));
}

function askForNumber(): void {
  const input = html("input", {
    name: "participant",
    type: "number",
    min: 1,
    max: participants,
    required: true,
  });
  const label = html("label", {}, "The participant number that you were given ", input);
  showCard(
    survey.title,
    html("form", {}, html("p", {}, label), html("button", { class: "primary" }, "Continue")),
  );
  input.focus();
}

function createWelcomeTrial(session: Session) {
  const [done, total] = [session.answers.length, session.questions.length];
  if (done > 0) {
    const paragraphs = [
      `Participant ${session.participant}: you have answered ${done} of ${total} questions.`,
    ];
    return { type: MessagePlugin, heading: "Welcome back", paragraphs };
  }
  const paragraphs = [
    ...survey.introduction
      .split(/\n\s*\n/)
      .map((text) => text.trim())
      .filter(Boolean),
    `Each of ${total} questions shows one image above two others. Consider the patterns in them, and choose ` +
      "the one that looks more like the image above. Click it, or press the arrow key that the question " +
      "names: left or right, or up or down where the two are stacked.",
    "If neither seems closer, go by your first impression. You can close this page and go on later.",
  ];
  return { type: MessagePlugin, heading: survey.title, paragraphs, button: "Start" };
}

async function askQuestions(session: Session): Promise<void> {
  const record = ({ side, milliseconds }: Answer) => {
    // The other tab has answered this question already. A reload continues after its last answer.
    if (session.isStale) return location.reload();
    if (session.recordAnswer({ side, milliseconds })) return;
    warning.textContent =
      "This browser does not let the page keep your answers. Please finish without reloading.";
  };
  const trials = session.questions.map((question, index) => ({
    type: TripletPlugin,
    images: () => listImages(question),
    position: index + 1,
    total: session.questions.length,
    save_trial_parameters: { images: false },
    post_trial_gap: GAP,
    on_finish: record,
  }));
  const jsPsych = initJsPsych({ display_element: display, override_safe_mode: true, use_webaudio: false });
  await jsPsych.run([createWelcomeTrial(session), ...trials.slice(session.answers.length)]);
}

/** Returns the cause of a failure, or undefined if the server confirmed the file. */
async function postFile(file: Blob): Promise<string | undefined> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), SUBMIT_TIMEOUT_MS);
  try {
    const body = await file.text();
    const response = await fetch(survey.submitUrl, { method: "POST", body, signal: controller.signal });
    // After 301, 302 or 303 the browser repeats the request as a GET without the body. It hides the status.
    if (response.redirected) return "the server redirected the request";
    return response.ok ? undefined : `the server replied with status ${response.status}`;
  } catch {
    return controller.signal.aborted
      ? `the server did not reply within ${SUBMIT_TIMEOUT_MS / 1000} seconds`
      : "the connection failed";
  } finally {
    clearTimeout(timer);
  }
}

async function finishSurvey(session: Session, isRetry = false): Promise<void> {
  const file = createCsvFile(session.listRows());
  const fileName = `judgements-${session.participant}.csv`;
  const saveFile = () => downloadFile(fileName, file);
  const saveButton = html("button", { class: "primary", onclick: saveFile }, "Save my answers");
  let failure: string | undefined;
  if (survey.submitUrl && !session.isSubmitted) {
    showCard("Sending your answers…", saveButton);
    failure = await postFile(file);
  }
  if (survey.submitUrl && !failure) {
    session.markSubmitted();
    return showCard(
      "Thank you",
      html("p", {}, "Your answers have been sent. You can close this page."),
      saveButton,
    );
  }
  const retry = () => finishSurvey(session, true);
  showCard(
    "Thank you",
    failure && html("p", { role: "alert" }, `Your answers may not have arrived: ${failure}.`),
    html(
      "p",
      {},
      `Your answers are saved as ${fileName}. Please send that file to the person who invited you.`,
    ),
    failure && html("button", { class: "primary", onclick: retry }, "Try sending again"),
    saveButton,
  );
  if (!isRetry) saveFile();
}

async function main(): Promise<void> {
  const participant = Number(new URLSearchParams(location.search).get("participant"));
  if (!Number.isInteger(participant) || participant < 1 || participant > participants) return askForNumber();
  const session = new Session(survey, participant);
  if (session.answers.length < session.questions.length) await askQuestions(session);
  // A stale session is incomplete here, and its page is reloading.
  if (session.answers.length === session.questions.length) await finishSurvey(session);
}

void main();
