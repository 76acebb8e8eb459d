#Requires -Version 5.1
#Requires -RunAsAdministrator
<#
.SYNOPSIS
Installs Tesseract and its Russian data for Oko, and puts Tesseract on PATH. What is already there is kept.
.EXAMPLE
powershell -ExecutionPolicy Bypass -File scripts\setup-windows.ps1
#>
[CmdletBinding()]
param()

Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue' # the progress bar slows a download many times over

# The same file as in Debian's tesseract-ocr-rus, so that text is read alike on both systems.
[string] $russianUrl = 'https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0/rus.traineddata'
[string] $russianHash = 'e16e5e036cce1d9ec2b00063cf8b54472625b9e14d893a169e2b0dedeb4df225'

function Find-Tesseract {
    [OutputType([string])]
    param()
    Get-Command 'tesseract.exe', "$env:ProgramFiles\Tesseract-OCR\tesseract.exe" -CommandType Application -ErrorAction SilentlyContinue |
        Select-Object -First 1 -ExpandProperty Source
}

function Install-Tesseract {
    if (-not (Get-Command winget -ErrorAction SilentlyContinue)) {
        throw 'winget is missing. Install Tesseract 5 from https://github.com/UB-Mannheim/tesseract/wiki and run this again.'
    }
    winget install --id UB-Mannheim.TesseractOCR --exact --source winget --silent --accept-package-agreements --accept-source-agreements
    if (-not (Find-Tesseract)) {
        throw "Tesseract is not in $env:ProgramFiles\Tesseract-OCR (winget's exit code: $LASTEXITCODE). Put its folder on PATH and run this again."
    }
}

function Install-Russian([string] $Folder) {
    [Net.ServicePointManager]::SecurityProtocol = [Net.ServicePointManager]::SecurityProtocol -bor [Net.SecurityProtocolType]::Tls12
    [string] $download = [IO.Path]::GetTempFileName()
    try {
        Invoke-WebRequest -UseBasicParsing -Uri $russianUrl -OutFile $download
        if ((Get-FileHash -Algorithm SHA256 -LiteralPath $download).Hash -ne $russianHash) {
            throw "$russianUrl is not the expected file."
        }
        # A copy takes the folder's permissions. A moved file would stay private to the administrator.
        Copy-Item -LiteralPath $download -Destination (Join-Path $Folder 'rus.traineddata')
    } finally {
        Remove-Item -LiteralPath $download
    }
}

# The machine's PATH, since Oko may run under another logon. It is read unexpanded, so that its %NAME% parts stay.
function Add-ToPath([string] $Folder) {
    $key = Get-Item 'HKLM:\SYSTEM\CurrentControlSet\Control\Session Manager\Environment'
    [string] $path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
    if ($path.Split(';') -notcontains $Folder) {
        Set-ItemProperty -LiteralPath $key.PSPath -Name Path -Type ExpandString -Value "$($path.TrimEnd(';'));$Folder"
        # Any change made this way tells running programs to read the environment again.
        [Environment]::SetEnvironmentVariable('OKO_SETUP', $null, 'Machine')
    }
}

if (-not (Find-Tesseract)) {
    Install-Tesseract
}
[string] $tesseract = Find-Tesseract
[string] $folder = Split-Path $tesseract

if ((& $tesseract --list-langs) -notcontains 'rus') {
    Install-Russian $(if ($env:TESSDATA_PREFIX) { $env:TESSDATA_PREFIX } else { Join-Path $folder 'tessdata' })
}
[string[]] $languages = & $tesseract --list-langs
foreach ($language in 'rus', 'eng') {
    if ($languages -notcontains $language) {
        throw "$tesseract does not find $language.traineddata."
    }
}
if (-not (Get-Command 'tesseract.exe' -ErrorAction SilentlyContinue)) {
    Add-ToPath $folder
}
Write-Output 'Tesseract reads Russian and English. Open a new terminal and run: oko doctor'
