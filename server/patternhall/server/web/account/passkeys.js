// Making and using a passkey, with the browser's WebAuthn.

/** @import * as P from "../protocol.js" */
import { request } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";
import { site } from "../wire/site.js";
import { onOwnSocket } from "./own-socket.js";

/** Browsers allow them only on HTTPS or localhost, and never at a bare address. */
export const PASSKEYS_WORK =
  "PublicKeyCredential" in window && !/^[\d.]+$|^\[/.test(location.hostname);

const ES256 = -7;
const ED25519 = -8;
const RS256 = -257;
const LAPSED = "that took too long, or the connection broke: please try again";

/** Rejects with a Refusal. @param {P.Player} player @param {string[]} known its passkeys' ids */
export async function addPasskey({ id, name }, known) {
  const { challenge } = await request("passkey_challenge", {});
  const made = await asked(
    navigator.credentials.create({
      publicKey: {
        challenge: toBytes(challenge),
        rp: { name: site.name },
        user: { id: new TextEncoder().encode(id), name, displayName: name },
        pubKeyCredParams: [ES256, ED25519, RS256].map((alg) => ({ type: "public-key", alg })),
        authenticatorSelection: { residentKey: "required", requireResidentKey: true },
        excludeCredentials: known.map((each) => ({ type: "public-key", id: toBytes(each) })),
      },
    }),
  );
  const response = /** @type {AuthenticatorAttestationResponse} */ (made.response);
  await request("add_passkey", {
    credential: made.id,
    client_data: toText(response.clientDataJSON),
    attestation: toText(response.attestationObject),
  }).catch(async (error) => {
    if (error.code !== "illegal") throw error;
    // A challenge ends with its connection, and perhaps only the reply was lost.
    const { passkeys } = await request("account", {});
    if (!passkeys.includes(made.id)) throw refusal(LAPSED);
  });
}

/** The token of the player whose passkey is chosen. Rejects with a Refusal. */
export const usePasskey = () => onOwnSocket(showPasskey);

/** @param {typeof request} ask */
async function showPasskey(ask) {
  const { challenge } = await ask("passkey_challenge", {});
  const chosen = await asked(
    navigator.credentials.get({ publicKey: { challenge: toBytes(challenge) } }),
  );
  const response = /** @type {AuthenticatorAssertionResponse} */ (chosen.response);
  const { token } = await ask("use_passkey", {
    credential: chosen.id,
    client_data: toText(response.clientDataJSON),
    authenticator_data: toText(response.authenticatorData),
    signature: toText(response.signature),
  }).catch((error) => {
    if (error.code === "bad_token") {
      throw refusal("that passkey no longer works: this site does not know it, or it was revoked");
    }
    throw error.code === "illegal" ? refusal(LAPSED) : error;
  });
  return token;
}

/** @param {Promise<Credential | null>} asking */
async function asked(asking) {
  try {
    return /** @type {PublicKeyCredential} */ (await asking);
  } catch (error) {
    const twice = error instanceof DOMException && error.name === "InvalidStateError";
    throw refusal(twice ? "this device has your passkey already" : "no passkey was chosen");
  }
}

/** @param {string} message */
const refusal = (message) => new Refusal({ code: "forbidden", message });

/** @param {string} text in base64url */
const toBytes = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));

/** @param {ArrayBuffer} bytes */
const toText = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
